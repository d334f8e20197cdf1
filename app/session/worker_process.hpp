#pragma once

#include <chrono>
#include <string>
#include <sys/types.h>
#include <vector>

namespace splitpoint {

/// A child in a process group of its own, so that a terminal's Ctrl-C reaches only us. It cannot outlive us:
/// the destructor kills it, and if we are killed it sees its input close.
class WorkerProcess {
public:
    /// `input` is sent as the child takes it. Throws WorkerError.
    WorkerProcess(std::vector<std::string> command, std::string input);
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess();

    /// Waits at most so long, and appends what the child has written. False when no more can come.
    bool read(std::string& output, std::chrono::milliseconds wait);

    /// Asks the child to end.
    void close_input() { input_.close(); }

    /// Whether it ended in time.
    [[nodiscard]] bool wait(std::chrono::milliseconds patience) const;

    /// Joins the end of the child's standard error in epitaph().
    void note(std::string_view text);

    /// How it ended, and its last words: "was killed by signal 11 (Segmentation fault): ...".
    std::string epitaph();

private:
    class Descriptor {
    public:
        Descriptor() = default;
        Descriptor(const Descriptor&) = delete;
        Descriptor& operator=(const Descriptor&) = delete;
        ~Descriptor() { close(); }

        static void connect(Descriptor& ours, Descriptor& theirs, bool for_input);
        void close();
        /// What is there, without waiting. Closes itself at the end of the stream.
        std::string take();
        [[nodiscard]] int number() const { return number_; }

    private:
        int number_ = -1;
    };

    void send_input();

    Descriptor input_;
    Descriptor output_;
    Descriptor errors_;
    std::string unsent_;
    std::string last_words_;
    pid_t pid_ = 0;
};

} // namespace splitpoint
