package dev.himada.bench;

/** One contender in one cell. */
record Entry(Cell cell, Contender kind, String name) {
    @Override
    public String toString() {
        return cell.work() + " " + Cell.label(cell.storage()) + " " + name;
    }
}
