#pragma once

#include "app/services/exec/policy.hpp"

namespace splitpoint::db {
class Store;
}

namespace splitpoint::exec {

/// No stored run can give a policy. The message says why, and what to measure.
class NoPolicy : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// There is a GPU, but no run that says when it pays.
class NoRuns : public NoPolicy {
public:
    /// `flags` end the command that it advises.
    explicit NoRuns(const std::string& left_out, const std::string& flags = "");

    /// Why the latest run that might have served does not, as a clause; empty if there is no such run.
    [[nodiscard]] const std::string& left_out() const { return left_out_; }

private:
    std::string left_out_;
};

/// A rule for each size that a trusted run has measured on this hardware, by basis, precision and rising
/// work. Without `devices`, it is for the CPU and those GPUs that have been the fastest. With `emulation`,
/// which is an accuracy, a rule emulates where a run at that accuracy found it faster. Throws NoPolicy.
Policy derive_policy(const db::Store& store, const Hardware& hardware,
                     const std::vector<std::string>& devices = {}, std::optional<double> emulation = {});

} // namespace splitpoint::exec
