package dev.himada.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.Jazzer;
import dev.himada.cli.tensor.ArrayFile;
import dev.himada.settings.Setting;
import dev.himada.settings.SettingSources;
import dev.himada.settings.Settings;
import dev.himada.store.AdaptLog;
import dev.himada.store.DamagedFileException;
import dev.himada.store.Fingerprint;
import dev.himada.store.LogEvent;
import dev.himada.store.Profile;
import dev.himada.store.ProfileFormat;
import dev.himada.store.ProfileStore;
import dev.himada.store.Telemetry;
import dev.himada.tools.terminal.CommandException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jazzer on each reader. A reader may refuse its input, but only with the exception that it declares. */
class FuzzTest {
    /** The seeds are the sample files of the stored formats. */
    private static final Path SAMPLES =
            Path.of("../../cli/src/test/resources/formats/v1").toAbsolutePath();

    public static final class Target {
        private static final String READER = System.getProperty("reader");
        private static final Path FILE = Path.of("input." + READER);
        private static final Fingerprint HERE = new Fingerprint(Map.of(), Map.of());

        public static void fuzzerTestOneInput(byte[] data) throws IOException {
            if (READER.equals("settings")) {
                settings(new String(data, StandardCharsets.UTF_8));
                return;
            }
            Files.write(FILE, data);
            try {
                switch (READER) {
                    case "npy", "fvecs" -> new ArrayFile(FILE, null).read();
                    case "npz", "safetensors" -> {
                        new ArrayFile(FILE, "a").read();
                        new ArrayFile(FILE, null).read();
                    }
                    case "log" -> AdaptLog.read(FILE).forEach(Target::use);
                    case "telemetry" -> Telemetry.read(FILE);
                    default -> profile();
                }
            } catch (DamagedFileException | CommandException refused) {
                Work.require(refused.getMessage().contains("input"), "the message names the file");
            }
        }

        static void use(LogEvent event) {
            Work.require(
                    event.time() != null && event.kind() != null && event.json().isObject(), "the event");
        }

        /** What is read must survive being written and read again. */
        static void profile() throws IOException {
            Profile profile = ProfileFormat.read(FILE);
            ProfileStore.load(FILE, HERE);
            Files.write(FILE, ProfileFormat.write(profile));
            Work.require(
                    ProfileStore.load(FILE, profile.fingerprint())
                            .problem()
                            .filter(problem -> problem.kind().equals("damaged"))
                            .isEmpty(),
                    "the profile, written again");
        }

        static void settings(String text) {
            Map<Setting, String> values = new EnumMap<>(Setting.class);
            for (String line : text.split("\n", -1)) {
                if (!line.isEmpty()) {
                    values.put(Setting.values()[line.charAt(0) % Setting.values().length], line.substring(1));
                }
            }
            try {
                new Settings(new SettingSources(values, System.getProperties(), Map.of()), List.of());
            } catch (IllegalArgumentException refused) {
                Work.require(refused.getMessage().startsWith("himada."), "the message names the setting: " + refused);
            }
        }
    }

    private static List<byte[]> arraySeeds(String format) throws IOException {
        String dictionary = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 1), }\n";
        byte[] npy = bytes("\u0093NUMPY\1\0" + (char) dictionary.length() + "\0" + dictionary + "abcdefgh");
        String json = """
                {"__metadata__":{"k":"v"},"a":{"dtype":"BF16","shape":[2,1],"data_offsets":[0,4]},
                "b":{"dtype":"I32","shape":[],"data_offsets":[4,8]}}""";
        return switch (format) {
            case "npy" -> List.of(npy);
            case "npz" -> List.of(zip(npy, ZipEntry.STORED), zip(npy, ZipEntry.DEFLATED));
            case "safetensors" -> List.of(bytes((char) json.length() + "\0".repeat(7) + json + "abcdefgh"));
            default -> List.of(bytes("\2\0\0\0abcdefgh".repeat(2)));
        };
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }

    private static byte[] zip(byte[] npy, int method) throws IOException {
        CRC32 checksum = new CRC32();
        checksum.update(npy);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (String name : List.of("a.npy", "b.npy")) {
                ZipEntry entry = new ZipEntry(name);
                entry.setMethod(method);
                entry.setSize(npy.length);
                entry.setCrc(checksum.getValue());
                zip.putNextEntry(entry);
                zip.write(npy);
            }
        }
        return bytes.toByteArray();
    }

    @ParameterizedTest
    @CsvSource({
        "npy,",
        "npz,",
        "safetensors,",
        "fvecs,",
        "log,adapt.json",
        "profile,profile.json",
        "telemetry,telemetry.json",
        "settings,"
    })
    void nothingButARefusalComesOutOf(String reader, String sample, @TempDir Path folder) throws Exception {
        Path corpus = Files.createDirectory(folder.resolve("corpus"));
        if (sample != null) {
            Files.copy(SAMPLES.resolve(sample), corpus.resolve("sample"));
        } else if (!reader.equals("settings")) {
            for (byte[] seed : arraySeeds(reader)) {
                Files.write(Files.createTempFile(corpus, "seed", ""), seed);
            }
        } else {
            for (Setting setting : Setting.values()) {
                for (String value : List.of("2", "1.5s", "PT1S", "64m", "true", "cuda:1", "dot.f32=scalar")) {
                    Files.writeString(
                            Files.createTempFile(corpus, "seed", ""),
                            (char) (setting.ordinal() + 2 * Setting.values().length) + value);
                }
            }
        }
        String printed = new Child(folder, "-Xmx512m", "-Dreader=" + reader, "-XX:+EnableDynamicAgentLoading")
                .run(
                        Jazzer.class,
                        "--target_class=" + Target.class.getName(),
                        "--instrumentation_includes=dev.himada.**",
                        "-seed=1",
                        "-timeout=20",
                        Child.FULL ? "-max_total_time=60" : "-runs=20000",
                        corpus.toString());
        printed.lines().filter(line -> line.contains("DONE")).forEach(line -> System.out.println(reader + " " + line));
        assertThat(printed).containsPattern("DONE +cov: \\d{2,}");
    }
}
