package dev.himada.kernels.blas;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The BLAS libraries that are looked for, in order. Each is known by the function that gives its thread count. */
enum Vendor {
    OPENBLAS("openblas_get_num_threads", "libopenblas.so.0 libopenblas.dylib libopenblas.dll"),
    MKL("MKL_Get_Max_Threads", "libmkl_rt.so libmkl_rt.so.3 libmkl_rt.so.2 mkl_rt.2.dll"),
    BLIS("bli_thread_get_num_threads", "libblis.so.4 libblis.so libblis.dylib"),
    /** Apple's, or any other that {@code himada.blas} names. It does not say how many threads it uses. */
    SYSTEM("", "/System/Library/Frameworks/Accelerate.framework/Accelerate");

    final String threadCount;
    private final String files;

    Vendor(String threadCount, String files) {
        this.threadCount = threadCount;
        this.files = files;
    }

    static List<String> libraryNames() {
        return Stream.of(values())
                .flatMap(vendor -> Stream.of(vendor.files.split(" ")))
                .toList();
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
