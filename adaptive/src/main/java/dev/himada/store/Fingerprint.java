package dev.himada.store;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What timings depend on.
 *
 * @param machine the processor, the JVM and the mode: a profile is of no use if any differs
 * @param backends the version of each open back end: a difference voids only that back end's timings
 */
public record Fingerprint(Map<String, String> machine, Map<String, String> backends) {
    public Fingerprint {
        machine = Collections.unmodifiableMap(new TreeMap<>(machine));
        backends = Collections.unmodifiableMap(new TreeMap<>(backends));
    }

    /** Returns the name of this machine's profile. */
    public String id() {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256")
                    .digest(machine.toString().getBytes(StandardCharsets.UTF_8));
            return HexFormat.of().formatHex(hash, 0, 8);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }

    /** Returns how a saved profile's machine differs from this one, which is empty if it does not. */
    public List<String> differences(Fingerprint saved) {
        Set<String> keys = new TreeSet<>(machine.keySet());
        keys.addAll(saved.machine.keySet());
        return keys.stream()
                .filter(key -> !Objects.equals(machine.get(key), saved.machine.get(key)))
                .map(key -> key + " is '" + saved.machine.getOrDefault(key, "") + "' there but '"
                        + machine.getOrDefault(key, "") + "' here")
                .toList();
    }

    /** Returns the back ends whose version has changed since a profile was saved. */
    public Set<String> changedBackends(Fingerprint saved) {
        Set<String> changed = new TreeSet<>(saved.backends.keySet());
        changed.removeIf(
                name -> !backends.containsKey(name) || backends.get(name).equals(saved.backends.get(name)));
        return changed;
    }
}
