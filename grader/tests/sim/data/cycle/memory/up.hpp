#include "sim/checks/checks.hpp"
