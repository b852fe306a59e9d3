#pragma once

/// An invariant that no input can break. It is checked in every build, since a simulation that went
/// on without it would give a wrong result in silence.
#define PITWALL_ASSERT(condition) ((condition) ? static_cast<void>(0) : __builtin_trap())
