import dev.himada.AdaptiveEngine;

/** Takes one dot product. The README runs this file from source, so it stands outside the module. */
class FirstCall {
    public static void main(String[] args) {
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            float[] a = {1, 2, 3}, b = {4, 5, 6};
            float dot = engine.compute(a, b);
            System.out.println(dot); // 32.0
        }
    }
}
