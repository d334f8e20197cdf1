#pragma once

#include "engine/results/analysis/contest.hpp"

/// What a verdict says of methods, block sizes and baselines. Internal to this folder.
namespace splitpoint::analysis {

/// " with repeated squaring", " with panels on the CPU and blocks of 256"; empty where there is no choice.
std::string variant_phrase(const Plan& plan, const Point& point);

/// "the CPU alone", "75% on the GPU", "dynamic scheduling of 64 chunks"
std::string division_phrase(const Run& run, const Point& point);

/// Both of these: a point as the subject of a sentence.
std::string subject_phrase(const Run& run, const Point& point);

/// "cuSOLVER", "copy-multiply-copy"
std::string_view baseline_phrase(const Plan& plan, Strategy strategy);

/// To end a headline: "; emulation is 1.5x faster than native arithmetic". Empty unless both have a time.
std::string emulation_clause(const Run& run, const Contest& contest, const Point& best);

// Whole sentences, or nothing where there is nothing to compare.

/// The best that each other method does, and where.
std::string against_methods(const Run& run, const Contest& contest, const Point& best);

/// In its place for a plan that emulates: each method's best, what really ran, and what was skipped.
std::string about_emulation(const Run& run, const Contest& contest);

std::string tied_blocks(const Contest& contest, const Point& best);

/// A shortcut on the CPU against the whole arithmetic on an accelerator.
std::string algorithm_against_hardware(const Run& run, const Contest& contest);

std::string against_baselines(const Run& run, const Contest& contest, const Point& best);

} // namespace splitpoint::analysis
