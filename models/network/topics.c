#include "models/network/topics.h"

HO_TOPIC(cell, HO_CELL_FIELDS, "cells", HO_LEVEL_SUMMARY, "A row for each cell.");
HO_TOPIC(ue, HO_UE_FIELDS, "ues", HO_LEVEL_SUMMARY, "Each UE's totals, without the warm-up.");
