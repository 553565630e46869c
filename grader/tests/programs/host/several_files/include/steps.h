#pragma once

int doubled(int value);
int shifted(int value);
