package dev.himada.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class AtomicFileTest {
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    @TempDir
    Path folder;

    private static void save(Path file, String text) throws IOException {
        AtomicFile.write(file, out -> out.write(text.getBytes(UTF_8)));
    }

    private static void failHalfway(Path file) {
        assertThatThrownBy(() -> AtomicFile.write(file, out -> {
                    out.write(new byte[200_000]);
                    throw new IOException("halfway");
                }))
                .hasMessage("halfway");
    }

    private Path old() throws IOException {
        return Files.writeString(folder.resolve("store"), "old content");
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    @Test
    void aReaderKeepsTheOldFileAndAFailureChangesNothing() throws IOException {
        Path file = old();
        failHalfway(file);
        try (var reader = Files.newBufferedReader(file)) {
            save(file, "new");
            assertThat(reader.readLine()).isEqualTo("old content");
        }
        assertThat(file).hasContent("new");
        assertThat(files()).containsExactly(file);
    }

    @Test
    void danglingLinksAreFollowed() throws IOException {
        Path volume = Files.createDirectory(folder.resolve("volume"));
        Files.createSymbolicLink(volume.resolve("second"), Path.of("data"));
        Path link = Files.createSymbolicLink(folder.resolve("first"), Path.of("volume/second"));
        save(link, "new");
        assertThat(link).isSymbolicLink();
        assertThat(volume.resolve("data")).hasContent("new");
        Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
        assertThatThrownBy(() -> save(loop, "new")).hasMessageContaining("form a loop");
    }

    @Test
    void theOwnerTheGroupAndTheModeStay() throws IOException {
        Path file = old();
        if (ROOT) {
            Files.setAttribute(file, "unix:uid", 1234);
            Files.setAttribute(file, "unix:gid", 5678);
        }
        Files.setAttribute(file, "unix:mode", 0660);
        Map<String, Object> before = Files.readAttributes(file, "unix:uid,gid,mode");
        save(file, "new");
        assertThat(Files.readAttributes(file, "unix:uid,gid,mode")).isEqualTo(before);
    }

    @Test
    void extendedAttributesStay() throws IOException {
        Path file = old();
        assumeTrue(Files.getFileStore(file).supportsFileAttributeView("user"));
        Files.setAttribute(file, "user:label", new byte[] {7});
        save(file, "new");
        assertThat(Files.getAttribute(file, "user:label")).isEqualTo(new byte[] {7});
    }

    @Test
    void hardLinksStay() throws IOException {
        Path file = old();
        Path link = Files.createLink(folder.resolve("link"), file);
        failHalfway(file);
        assertThat(link).hasContent("old content");
        for (String text : List.of("longer ".repeat(30_000), "short")) {
            save(file, text);
            assertThat(link).hasContent(text);
        }
        assertThat(files()).containsExactlyInAnyOrder(file, link);
    }

    @Test
    void aFileInAReadOnlyFolderIsOverwritten() throws IOException {
        assumeTrue(!ROOT, "no folder is read-only for root");
        Path file = old();
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("r-x------"));
        failHalfway(file);
        assertThat(file).hasContent("old content");
        save(file, "new");
        assertThat(file).hasContent("new");
    }

    @Test
    void aFileWhoseFolderTakesNoDraftIsCopiedFromTheTemporaryFolder() throws IOException {
        Path file = old();
        List<Path> drafts = new ArrayList<>();
        InPlace.write(file, out -> out.write("new".getBytes(UTF_8)), drafts::add);
        assertThat(file).hasContent("new");
        assertThat(drafts)
                .isNotEmpty()
                .allSatisfy(draft -> assertThat(draft)
                        .hasParentRaw(Path.of(System.getProperty("java.io.tmpdir")))
                        .doesNotExist());
    }

    @Test
    void aFileThatIsMountedByItselfIsOverwritten() throws Exception {
        Path file = old();
        Path source = Files.writeString(
                Files.createDirectory(folder.resolve("volume")).resolve("data"), "old content");
        assumeTrue(ROOT && run("mount", "--bind", source.toString(), file.toString()), "this process may not mount");
        try {
            save(file, "new");
        } finally {
            run("umount", file.toString());
        }
        assertThat(source).hasContent("new");
    }

    private static boolean run(String... command) throws IOException, InterruptedException {
        return new ProcessBuilder(command).start().waitFor() == 0;
    }

    /** Saves as if no folder took a draft, or with a pause halfway, which lasts until the input ends. */
    static final class Saver {
        public static void main(String[] args) throws IOException {
            AtomicFile.Content content = out -> {
                out.write("child ".repeat(30_000).getBytes(UTF_8));
                System.out.println("halfway");
                if (System.in.read() >= 0) {
                    throw new IOException("told to fail");
                }
            };
            if (Files.exists(Path.of(System.getProperty("java.io.tmpdir")))) {
                AtomicFile.write(Path.of(args[0]), content);
            } else {
                InPlace.write(Path.of(args[0]), content, temporary -> {});
            }
        }
    }

    private static Process halfway(Path file, Path temporary) throws IOException {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Djava.io.tmpdir=" + temporary,
                        "-cp",
                        System.getProperty("java.class.path") + ":" + System.getProperty("jdk.module.path", ""),
                        Saver.class.getName(),
                        file.toString())
                .start();
        assertThat(child.inputReader().readLine()).isEqualTo("halfway");
        return child;
    }

    @Test
    void withNoFolderForADraftAFailureStillChangesNothing() throws Exception {
        Path file = old();
        Process failing = halfway(file, folder.resolve("none"));
        failing.getOutputStream().write(1);
        failing.getOutputStream().close();
        assertThat(failing.waitFor()).isOne();
        assertThat(file).hasContent("old content");
        Process child = halfway(file, folder.resolve("none"));
        child.getOutputStream().close();
        assertThat(child.waitFor()).isZero();
        assertThat(file).hasContent("child ".repeat(30_000));
    }

    @Test
    void onlyTheDraftsOfDeadProcessesAreRemoved() throws Exception {
        Path file = old();
        Process live = halfway(file, folder);
        List<Path> ofTheLiving = files();
        halfway(file, folder).destroyForcibly().waitFor();
        Path unlocked = Files.createFile(folder.resolve(".himada-" + UUID.randomUUID() + ".tmp"));
        Files.setLastModifiedTime(unlocked, FileTime.fromMillis(0));
        AtomicFile.write(file, out -> save(file, "during another save of this process"));
        assertThat(files()).hasSizeGreaterThan(1).hasSameElementsAs(ofTheLiving);
        live.getOutputStream().close();
        assertThat(live.waitFor()).isZero();
        assertThat(files()).containsExactly(file);
    }

    @Test
    void anInterruptedThreadSavesAndStaysInterrupted() throws IOException {
        Path file = old();
        for (String text : List.of("renamed", "overwritten")) {
            Thread.currentThread().interrupt();
            try {
                save(file, text);
            } finally {
                assertThat(Thread.interrupted()).isTrue();
            }
            assertThat(file).hasContent(text);
            Files.createLink(folder.resolve(text), file);
        }
    }

    @Test
    void aZipFileSystemIsWritten() throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(folder.resolve("a.zip"), Map.of("create", "true"))) {
            Path file = zip.getPath("store");
            save(file, "first");
            save(file, "second");
            failHalfway(file);
            assertThat(Files.readString(file)).isEqualTo("second");
            try (Stream<Path> entries = Files.list(zip.getPath("/"))) {
                assertThat(entries.count()).isOne();
            }
        }
    }

    @Test
    void aFolderIsRefused() {
        assertThatThrownBy(() -> save(folder, "new")).hasMessageContaining(folder.toString());
    }
}
