package dev.himada.spark;

import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.resource.ResourceInformation;
import org.jspecify.annotations.Nullable;

/** Points an engine at the GPU that Spark assigned, unless the user has chosen a device. */
final class AssignedGpu {
    private static final System.Logger LOGGER = System.getLogger("dev.himada.spark");

    private AssignedGpu() {}

    /**
     * Returns the value for {@code himada.device}.
     *
     * @param sparkProperty the value of {@code spark.himada.device}, if it has one
     * @param resources those of the executor or the task
     */
    static String device(@Nullable String sparkProperty, Map<String, ResourceInformation> resources) {
        String chosen = Stream.of(sparkProperty, System.getProperty("himada.device"), System.getenv("HIMADA_DEVICE"))
                .filter(value -> value != null && !value.isBlank())
                .findFirst()
                .orElse("auto")
                .strip();
        ResourceInformation gpus = resources.get("gpu");
        if (gpus == null || gpus.addresses().length == 0 || chosen.contains(":") || chosen.equalsIgnoreCase("cpu")) {
            return chosen;
        }
        String address = gpus.addresses()[0];
        if (!address.matches("[0-9]{1,4}")) {
            LOGGER.log(
                    System.Logger.Level.WARNING,
                    "Himada uses no GPU, because the address that Spark assigned is not an index: " + address
                            + ". Set spark.himada.device to choose one, as in cuda:0.");
            return "cpu";
        }
        return chosen + ":" + address;
    }
}
