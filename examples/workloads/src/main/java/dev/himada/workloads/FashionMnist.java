package dev.himada.workloads;

import dev.himada.api.FloatMatrix;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.zip.GZIPInputStream;

/** The images of Fashion-MNIST, which Zalando Research published under the MIT licence. */
public final class FashionMnist {
    private static final int HEADER_BYTES = 16;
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

    private static FloatMatrix read(Path file) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            in.skipNBytes(HEADER_BYTES);
            byte[] bytes = in.readAllBytes();
            float[] pixels = new float[bytes.length];
            for (int i = 0; i < bytes.length; i++) {
                pixels[i] = Byte.toUnsignedInt(bytes[i]);
            }
            return FloatMatrix.of(pixels, pixels.length / PIXELS, PIXELS);
        }
    }
}
