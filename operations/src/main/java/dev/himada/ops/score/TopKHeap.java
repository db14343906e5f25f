package dev.himada.ops.score;

import dev.himada.spi.memory.Element;

/** The best k scores seen so far, in a heap whose root is the worst of them. Greater keys are better. */
public final class TopKHeap {

    private double[] keys = {};
    private int[] ids = {};
    private int capacity;
    private int size;

    /** Empties the heap and gives it k places. Returns by how many places its arrays grew. */
    public int reset(int k) {
        int growth = Math.max(0, k - keys.length);
        if (growth > 0) {
            keys = new double[k];
            ids = new int[k];
        }
        capacity = k;
        size = 0;
        return growth;
    }

    /** Returns a key below which nothing can enter. */
    double threshold() {
        return size < capacity ? Double.NEGATIVE_INFINITY : keys[0];
    }

    public void offer(double key, int id) {
        if (size < capacity) {
            int at = size++;
            for (; at > 0 && beats(keys[(at - 1) / 2], ids[(at - 1) / 2], key, id); at = (at - 1) / 2) {
                put(at, keys[(at - 1) / 2], ids[(at - 1) / 2]);
            }
            put(at, key, id);
        } else if (beats(key, id, keys[0], ids[0])) {
            replaceRoot(key, id);
        }
    }

    void offerAll(TopKHeap other) {
        for (int i = 0; i < other.size; i++) {
            offer(other.keys[i], other.ids[i]);
        }
    }

    /** Empties the heap into arrays, best first, and returns how many it held. Each score is sign·key. */
    public int drain(Element element, double sign, int[] idsOut, Object scoresOut, int offset) {
        int count = size;
        while (size > 0) {
            size--;
            idsOut[offset + size] = ids[0];
            element.set(scoresOut, (long) offset + size, sign * keys[0]);
            replaceRoot(keys[size], ids[size]);
        }
        return count;
    }

    private void replaceRoot(double key, int id) {
        int at = 0;
        while (at < size / 2) {
            int child = 2 * at + 1;
            if (child + 1 < size && beats(keys[child], ids[child], keys[child + 1], ids[child + 1])) {
                child++;
            }
            if (!beats(key, id, keys[child], ids[child])) {
                break;
            }
            put(at, keys[child], ids[child]);
            at = child;
        }
        put(at, key, id);
    }

    private void put(int at, double key, int id) {
        keys[at] = key;
        ids[at] = id;
    }

    /** NaN loses to every number, and ties go to the lower id. */
    private static boolean beats(double key, int id, double otherKey, int otherId) {
        if (key > otherKey || key < otherKey) {
            return key > otherKey;
        }
        return Double.isNaN(key) == Double.isNaN(otherKey) ? id < otherId : Double.isNaN(otherKey);
    }
}
