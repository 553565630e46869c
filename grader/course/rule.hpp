// What a spec says about how an answer works: its rules, its traps, and the figures that it shows.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "course/expression.hpp"
#include "device/finding.hpp"

namespace workbook {

struct Rule {
  enum class Kind {
    require,
    measure,
    writers_per_element,
    elements_per_thread,
    writer,
    uses,
    avoids,
    no_library,
    template_instances,
    host_and_device,
    computed_by,
  };
  Kind kind = Kind::require;
  Expression expression;
  Expression when;
  bool per_launch = false;
  Expression at_least, at_most;      ///< The limits of a `measure`. `exactly` sets both.
  std::string counts;                ///< What a `measure` counts, as a plural noun phrase.
  std::vector<std::string> outputs;  ///< The outputs that a rule on writers applies to.
  std::vector<std::string> words;    ///< Names in the source, libraries, or one function's name.
  TextTemplate message;
  /// With points, breaking it costs those and fails no case. They are scaled as the cell's are.
  std::optional<double> points;
  std::string name;  ///< Of a rule with points.

  bool is_on_writers() const { return kind >= Kind::writers_per_element && kind <= Kind::writer; }
  /// Every expression of the rule, including those in its message.
  std::vector<Expression> expressions() const;
};

/// A mistake that the lesson expects, the evidence by which it is recognised, and its explanation.
struct Trap {
  /// The outputs must be what the reference gives with these variables changed. May be empty.
  std::map<std::string, Expression> as_if;
  FindingKind finding = FindingKind::wrong_output;
  std::vector<std::string> says;  ///< The finding's message must hold each of these.
  Expression when;
  TextTemplate advice;

  std::vector<Expression> expressions() const;
};

/// In a trap's expressions: the element that the finding names, and the length of its array.
constexpr const char* kFindingIndex = "finding.index";
constexpr const char* kFindingLength = "finding.length";

/// Figures to show with a case.
struct Remark {
  TextTemplate text;
  Expression when;
};

}  // namespace workbook
