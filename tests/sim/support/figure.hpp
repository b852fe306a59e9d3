#pragma once

#include <cstdio>
#include <string>

#include <catch2/catch.hpp>

namespace pitwall::test {

/// Checks a figure that the docs quote, and prints it for `./dev figures physics`.
inline void figure(const std::string& name, double measured, double limit) {
  std::printf("figure: %-78s %10.3g  (limit %g)\n", name.c_str(), measured, limit);
  INFO(name);
  CHECK(measured <= limit);
}

/// The greatest of the values it is given. NaN wins, so that it fails every limit.
class Worst {
 public:
  void add(double value) {
    if (!(std::abs(value) <= value_) && !std::isnan(value_)) value_ = std::abs(value);
  }
  operator double() const { return value_; }

 private:
  double value_ = 0;
};

}  // namespace pitwall::test
