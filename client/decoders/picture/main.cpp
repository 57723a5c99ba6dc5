#include "client/decoders/picture/frames.h"

int main() {
    using namespace sotto::decoders;
    loadPictureFormats();
    Job job = Job::take();
    giveFrames(job);
    std::_Exit(EXIT_SUCCESS);
}
