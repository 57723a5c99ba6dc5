#include "client/decoders/stream/container.h"

int main() {
    using namespace sotto::decoders;
    const Job job = Job::take();
    giveStreams(job);
    std::_Exit(EXIT_SUCCESS);
}
