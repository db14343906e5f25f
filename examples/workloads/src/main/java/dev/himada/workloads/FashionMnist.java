package dev.himada.workloads;

import dev.himada.api.FloatMatrix;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/** The images of Fashion-MNIST, which Zalando Research published under the MIT licence. */
public final class FashionMnist {
    private static final int HEADER_BYTES = 16;
    private static final int LABEL_HEADER_BYTES = 8;
    private static final int PIXELS = 28 * 28;

    private FashionMnist() {}

    /** Returns a row of pixels for each of the 60,000 training images. */
    public static FloatMatrix images() throws IOException {
        return read(trainingFile());
    }

    /** Returns the 10,000 test images, whose file lies beside the other. */
    public static FloatMatrix testImages() throws IOException {
        return read(trainingFile().resolveSibling("t10k-images-idx3-ubyte.gz"));
    }

    private static Path trainingFile() {
        return Path.of(
                Objects.requireNonNull(System.getenv("FASHION_MNIST"), "FASHION_MNIST must name the file of images"));
    }

    /** Returns the class of each training image, from 0 to 9. */
    public static int[] labels() throws IOException {
        return labels("train-labels-idx1-ubyte.gz");
    }

    public static int[] testLabels() throws IOException {
        return labels("t10k-labels-idx1-ubyte.gz");
    }

    private static int[] labels(String name) throws IOException {
        byte[] bytes = bytes(trainingFile().resolveSibling(name), LABEL_HEADER_BYTES);
        return IntStream.range(0, bytes.length).map(i -> bytes[i]).toArray();
    }

    private static FloatMatrix read(Path file) throws IOException {
        byte[] bytes = bytes(file, HEADER_BYTES);
        float[] pixels = new float[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            pixels[i] = Byte.toUnsignedInt(bytes[i]);
        }
        return FloatMatrix.of(pixels, pixels.length / PIXELS, PIXELS);
    }

    private static byte[] bytes(Path file, int header) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            in.skipNBytes(header);
            return in.readAllBytes();
        }
    }
}
