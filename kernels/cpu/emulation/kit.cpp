#include "kernels/cpu/emulation/kit.hpp"

#include "kernels/cpu/emulation/steps.hpp"
#include "kernels/cpu/emulation/units.hpp"

namespace splitpoint::kernels::cpu::emulation {
namespace {

class CpuEmulation final : public ProcessorEmulation {
public:
    IntegerUnits units() const override { return own_units().words; }
    void set_threads(int threads) override { steps_.set_threads(threads); }

    int run(const EmulatedCall& call, const HostOperands& operands, std::byte* scratch) override {
        return emulator_.run(steps_, call, operands.c, scratch);
    }

private:
    ThreadedSteps steps_{own_units().by_onednn};
    kernels::emulation::Emulator emulator_;
};

} // namespace

std::shared_ptr<ProcessorEmulation> make_kit() {
    return std::make_shared<CpuEmulation>();
}

} // namespace splitpoint::kernels::cpu::emulation
