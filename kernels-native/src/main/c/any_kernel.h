/* The signatures of the kernels, for the code that calls them on any type of element. */
#pragma once

#include "export.h"

typedef void cell;

#include "signatures.h"
