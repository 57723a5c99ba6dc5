#pragma once

// One load generator for every server that is measured, so that the figures compare.

#include "profiling/relay/tls_client.h"

#include <functional>
#include <random>
#include <vector>

namespace sotto::bench {

inline constexpr qsizetype BodySize = 256;

/// One user's connection, logged in and ready to receive.
class Talker {
public:
    virtual ~Talker() = default;

    virtual TlsClient& tls() = 0;
    /// Queues a message of BodySize bytes that carries `stamp`, for the user with that index.
    virtual void send(int to, qint64 stamp) = 0;
    /// Uses up the input: reports each message that has arrived, and queues any acknowledgement of it.
    virtual void receive(const std::function<void(qint64 stamp)>& arrived) = 0;
    /// Returns once the server has confirmed all that its protocol confirms.
    virtual void settle() = 0;
};

using Talkers = std::vector<std::unique_ptr<Talker>>;

/// A running server with users numbered from 0.
class Subject {
public:
    virtual ~Subject() = default;

    virtual qint64 processId() const = 0;
    virtual std::unique_ptr<Talker> logIn(int user) const = 0;

    /// Logs in `count` users from `first` on.
    Talkers logInMany(int first, int count) const;
};

struct LoadResult {
    double perSecond = 0;
    /// The server's, for one message.
    double cpuMicroseconds = 0;
    /// From the write to the arrival.
    std::vector<double> latenciesMs;
};

/// Drives the first users of a server. A message that is lost or refused throws Failure.
class Load {
public:
    Load(const Subject& subject, int users);

    /// Keeps that many messages in flight: whoever gets one sends one to another user, chosen at random.
    LoadResult closedLoop(int inFlight, std::chrono::milliseconds duration);
    /// Sends at a steady rate, whatever comes back.
    LoadResult paced(int perSecond, std::chrono::milliseconds duration);

private:
    void sendFrom(int user);
    /// Waits at most `longest` for input. If `answering`, each arrival causes a new message.
    void poll(std::chrono::nanoseconds longest, bool answering);
    LoadResult measure(const std::function<void()>& sending);

    qint64 m_processId;
    Talkers m_talkers;
    server::Descriptor m_epoll;
    std::minstd_rand m_random{std::random_device()()};
    int m_inFlight = 0;
    std::vector<double> m_latenciesMs;
};

} // namespace sotto::bench
