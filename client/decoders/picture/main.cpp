#include "client/decoders/picture/frames.h"

#include <QCoreApplication>

int main(int argc, char** argv) {
    using namespace sotto::decoders;
    // Without it Qt does not find the plug-ins that a package carries.
    const QCoreApplication application(argc, argv);
    loadPictureFormats();
    Job job = Job::take();
    giveFrames(job);
    std::_Exit(EXIT_SUCCESS);
}
