// on-linux PROGRAM ARGUMENTS: stands in, under Wine, for a Linux program that tests/wine/host.py runs. Wine
// would start one by itself, but could neither wait for it nor give it pipes.

#include <winsock2.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <span>
#include <string>

namespace {

/// A frame is a letter, a length of four bytes and that many bytes. host.py lists the letters.
class HostLine {
public:
    explicit HostLine(const char* port) {
        WSADATA ignored{};
        ::WSAStartup(MAKEWORD(2, 2), &ignored);
        m_socket = ::socket(AF_INET, SOCK_STREAM, 0);
        sockaddr_in host{AF_INET, ::htons(static_cast<u_short>(std::stoi(port)))};
        host.sin_addr.s_addr = ::htonl(INADDR_LOOPBACK);
        if (::connect(m_socket, reinterpret_cast<sockaddr*>(&host), sizeof(host)) != 0)
            std::abort();
    }

    void send(char kind, std::string_view content) {
        const auto size = static_cast<std::uint32_t>(content.size());
        const std::string frame =
            kind + std::string(reinterpret_cast<const char*>(&size), sizeof(size)).append(content);
        const std::scoped_lock lock(m_sending);
        ::send(m_socket, frame.data(), static_cast<int>(frame.size()), 0);
    }

    std::pair<char, std::string> receive() const {
        const std::string header = take(5);
        std::uint32_t size = 0;
        header.copy(reinterpret_cast<char*>(&size), sizeof(size), 1);
        return {header.front(), take(size)};
    }

private:
    std::string take(std::uint32_t size) const {
        std::string bytes(size, '\0');
        for (std::uint32_t filled = 0; filled < size;) {
            const int got = ::recv(m_socket, &bytes[filled], static_cast<int>(size - filled), 0);
            if (got <= 0)
                std::abort();
            filled += got;
        }
        return bytes;
    }

    SOCKET m_socket;
    std::mutex m_sending;
};

DWORD WINAPI passInput(void* line) {
    HostLine& host = *static_cast<HostLine*>(line);
    std::array<char, 1 << 16> bytes{};
    for (DWORD got = 0;
         ::ReadFile(::GetStdHandle(STD_INPUT_HANDLE), bytes.data(), bytes.size(), &got, nullptr) && got > 0;)
        host.send('i', {bytes.data(), got});
    host.send('i', {});
    return 0;
}

DWORD WINAPI passOutput(void* line) {
    const HostLine& host = *static_cast<HostLine*>(line);
    for (;;) {
        const auto [kind, content] = host.receive();
        DWORD put = 0;
        if (kind == 'x')
            ::TerminateProcess(::GetCurrentProcess(),
                               content.front() == '-' ? STATUS_ACCESS_VIOLATION : std::stoi(content));
        ::WriteFile(::GetStdHandle(kind == 'o' ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE), content.data(),
                    static_cast<DWORD>(content.size()), &put, nullptr);
    }
}

} // namespace

int main(int argc, char** argv) {
    // Program::terminate() sets it.
    const std::string name = "on-linux-" + std::to_string(::GetCurrentProcessId());
    HANDLE stop = ::CreateEventA(nullptr, FALSE, FALSE, name.c_str());

    HostLine host(std::getenv("HOST_PORT"));
    host.send('s', std::getenv("HOST_SECRET"));
    // A copy of this program stands in for the one of its name.
    if (const auto own = std::filesystem::path(*argv).stem(); own != "on-linux")
        host.send('a', own.string());
    for (const char* argument : std::span(argv, argc).subspan(1))
        host.send('a', argument);
    for (char** variable = _environ; *variable != nullptr; ++variable)
        host.send('v', *variable);
    host.send('r', std::filesystem::current_path().generic_string());

    // std::thread can hang here when a thread ends while the next is being made.
    for (const auto work : {passOutput, passInput})
        ::CreateThread(nullptr, 0, work, &host, 0, nullptr);
    while (::WaitForSingleObject(stop, INFINITE) == WAIT_OBJECT_0)
        host.send('t', {});
    return EXIT_FAILURE;
}
