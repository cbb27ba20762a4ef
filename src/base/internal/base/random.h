#pragma once
#include "assay/random.h"
