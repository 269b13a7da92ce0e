#include "gpu/gl_backend.h"
