// Calls the mock library as its argument says. It exits with 1 if a call did not arrive as it was made.

#include <algorithm>
#include <csetjmp>
#include <cstdint>
#include <string_view>
#include <thread>
#include <vector>

extern "C" {
extern std::jmp_buf* mock_error_handler;
void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*, const double*,
            const int*, const double*, const int*, const double*, double*, const int*);
void dpotrf_(const char*, const int*, double*, const int*, int*);
void dpotrf(const char*, const int*, double*, const int*, int*);
void DPOTRF(const char*, const int*, double*, const int*, int*);
void dpotrf_64(const char*, const std::int64_t*, double*, const std::int64_t*, std::int64_t*);
void dgesv_(const int*, const int*, double*, const int*, int*, double*, const int*, int*);
void zheevr_(const char*, const char*, const char*, const int*, void*, void*, void*, void*, void*, void*,
             void*, void*, void*, void*, void*, void*, void*, const int*, void*, const int*, void*,
             const int*, int*, std::size_t, std::size_t, std::size_t);
double dsymm(double, int, int, int, int, int, int, int, double);
}

namespace {

constexpr int order = 96;

void multiply(int k) {
    std::vector<double> a(std::size_t{order} * order);
    std::vector<double> c(a.size());
    const double one = 1;
    dgemm_("N", "N", &order, &order, &k, &one, a.data(), &order, a.data(), &order, &one, c.data(), &order);
}

void solve() {
    const int sides = 2;
    dgesv_(&order, &sides, nullptr, &order, nullptr, nullptr, &order, nullptr);
}

int eigenvalues(const char* job, int workspace) {
    int info = 1;
    int stride = order;
    void* any = nullptr;
    zheevr_(job, "A", "L", &order, any, &stride, any, any, any, any, any, any, any, any, &stride, any, any,
            &workspace, any, &workspace, any, &workspace, &info, 1, 1, 1);
    return info;
}

bool names() {
    int lower = 0;
    int upper = 0;
    std::int64_t wide = 0;
    const std::int64_t wide_order = 7;
    dpotrf("L", &order, nullptr, &order, &lower);
    DPOTRF("L", &order, nullptr, &order, &upper);
    dpotrf_64("L", &wide_order, nullptr, &wide_order, &wide);
    return lower == 1 && upper == 2 && wide == 3 && dsymm(0.5, 1, 2, 3, 4, 5, 6, 7, 0.25) == 14.25 &&
           eigenvalues("V", -1) == 0 && eigenvalues("v", 9) == 0 && eigenvalues("n", 9) == 0;
}

void jump() {
    static std::jmp_buf handler;
    mock_error_handler = &handler;
    if (setjmp(handler) == 0) {
        dpotrf_("L", &order, nullptr, &order, nullptr);
    }
    multiply(10);
}

} // namespace

int main(int /*count*/, char** words) {
    const std::string_view part = words[1];
    if (part == "names") {
        return names() ? 0 : 1;
    }
    if (part == "jump") {
        jump();
    } else if (part == "nested") {
        solve();
        multiply(10);
    } else if (part == "threads") {
        std::vector<std::jthread> threads(4);
        std::ranges::generate(threads, [] { return std::jthread(solve); });
    } else {
        for (int call = 0; call < 3; ++call) {
            multiply(order);
        }
    }
    return 0;
}
