/** Small programs. As a module of their own, they can reach nothing but the public API. */
module dev.himada.examples {
    requires dev.himada;
    requires jdk.httpserver;
}
