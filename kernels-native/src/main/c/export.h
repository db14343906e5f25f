#pragma once

/* The library is built with hidden visibility, so Java sees only what carries this mark. */
#define EXPORT __attribute__((visibility("default")))
