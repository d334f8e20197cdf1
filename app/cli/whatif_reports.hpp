#pragma once

#include "engine/results/metrics/comparison.hpp"
#include "engine/results/whatif/emulation.hpp"
#include "engine/results/whatif/ranking.hpp"

/// What `whatif`, `rank`, `card` and a comparison of probes print: a report for people, and a document under
/// --json. docs/hardware.md has the documents' layouts.
namespace splitpoint::cli {

struct Outlook {
    whatif::Forecast stored;
    whatif::Forecast changed;
    std::optional<whatif::EmulatedForecast> emulated; ///< Of the changed machine.
};

std::vector<std::string> assumptions_of(const whatif::MeasuredMachine& machine,
                                        const whatif::Changes& changes, const std::vector<Outlook>& outlooks);

std::string whatif_report(const whatif::MeasuredMachine& machine, const whatif::Changes& changes,
                          const std::vector<Outlook>& outlooks, bool curves);
std::string whatif_document(const whatif::MeasuredMachine& machine, const whatif::Changes& changes,
                            const std::vector<Outlook>& outlooks);

std::string ranking_report(const Plan& problem, const whatif::Ranking& ranking, whatif::Criterion criterion);
std::string ranking_document(const Plan& problem, const whatif::Ranking& ranking,
                             whatif::Criterion criterion);

std::string cards_report(const std::vector<whatif::Card>& cards);
/// A few cards are followed by their sources.
std::string catalogue_report(const std::vector<whatif::Card>& cards);
std::string cards_document(const std::vector<whatif::Card>& cards);

/// The first run is the baseline, and each of the others has a comparison.
std::string probe_comparison_report(const std::vector<Run>& runs,
                                    const std::vector<metrics::ProbeComparison>& comparisons);
std::string probe_comparison_document(const std::vector<Run>& runs,
                                      const std::vector<metrics::ProbeComparison>& comparisons,
                                      double least_slowdown);

} // namespace splitpoint::cli
