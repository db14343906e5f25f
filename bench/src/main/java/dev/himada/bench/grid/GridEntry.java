package dev.himada.bench.grid;

/** One contender in one cell. */
public record GridEntry(Cell cell, ContenderKind kind, String name) {
    @Override
    public String toString() {
        return cell.work() + " " + Cell.label(cell.storage()) + " " + name;
    }
}
