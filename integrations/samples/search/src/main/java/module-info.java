/** A program that can run from the module path as well as from a class path. */
module sample.search {
    requires dev.himada;
}
