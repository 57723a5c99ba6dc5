#include "client/voice/sound/file_device.h"

namespace sotto::voice {

std::optional<Capture> FileDevice::capture() {
    if (!m_clock.takeDue())
        return std::nullopt;
    return Capture{m_input && isRunning() ? m_input->read().value_or(Block{}) : Block{}, !m_input};
}

void FileDevice::play(const Block& block) {
    if (!isRunning())
        return;
    if (m_output)
        m_output->write(block);
    ++m_done;
}

} // namespace sotto::voice
