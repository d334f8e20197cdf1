#include "app/services/exec/calibration_watch.hpp"

#include "app/services/queue/machine_locks.hpp"

namespace splitpoint::exec {

CalibrationWatch::CalibrationWatch(const offload::Board& board, std::function<void(const std::string&)> say)
    : thread_([&board, say = std::move(say)](const std::stop_token& stop) {
          constexpr double long_s = 2;
          for (double said_of = 0; !stop.stop_requested(); pause_for(std::chrono::milliseconds(250), stop)) {
              const double since_s = board.calibrating_since_s;
              if (since_s > 0 && since_s != said_of && offload::clock_s() - since_s > long_s) {
                  said_of = since_s;
                  say("the program is waiting while a device is opened and calibrated; an OpenCL device also "
                      "compiles its kernels the first time, which can take minutes");
              }
          }
      }) {}

} // namespace splitpoint::exec
