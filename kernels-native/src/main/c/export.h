#pragma once

/* The library is built with hidden visibility, so Java sees only what carries this mark. */
#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif
