#include "gpu/driver_threads.h"

#include <filesystem>
#include <fstream>
#include <sched.h>
#include <unistd.h>
#include <vector>

namespace kernelscope::gpu {
namespace {

std::set<int> threadIds() {
    std::set<int> ids;
    std::error_code noProcFolder;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task", noProcFolder)) {
        ids.insert(std::stoi(entry.path().filename()));
    }
    return ids;
}

std::string nameOf(int thread) {
    std::string name;
    std::getline(std::ifstream("/proc/self/task/" + std::to_string(thread) + "/comm"), name);
    return name;
}

} // namespace

DriverThreads::DriverThreads() : earlier_(threadIds()) {}

void DriverThreads::spreadOverCores() const {
    // The compute threads are the ones that keep the name of the thread that started them.
    std::vector<int> workers;
    for (const int thread : threadIds()) {
        if (!earlier_.contains(thread) && nameOf(thread) == nameOf(gettid())) {
            workers.push_back(thread);
        }
    }
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        CPU_COUNT(&allowed) != std::ssize(workers)) {
        return;
    }
    for (int core = 0; !workers.empty(); ++core) {
        if (CPU_ISSET(core, &allowed)) {
            cpu_set_t one{};
            CPU_SET(core, &one);
            sched_setaffinity(workers.back(), sizeof one, &one);
            workers.pop_back();
        }
    }
}

} // namespace kernelscope::gpu
