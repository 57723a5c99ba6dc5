#pragma once

#include "profiling/harness/suite.h"
#include "tests/server/support/office.h"

#include <thread>

namespace sotto::test {

/// Numbered envelopes from one person to another, on two threads that behave as the protocol asks of a
/// client: they reconnect, send again what has no answer, and drop what they have had.
class Stream {
public:
    Stream(quint16 port, Person from, Person to)
        : m_port(port), m_from(std::move(from)), m_to(std::move(to)) {}

    void stopSending() { m_sender = {}; }

    std::atomic<int> stored = 0;
    std::atomic<int> shown = 0;
    /// One came before the one that precedes it.
    std::atomic<bool> skipped = false;

private:
    static constexpr int Burst = 25;
    static constexpr int MostEnvelopes = 200'000;
    static constexpr auto Pace = 20ms;

    std::jthread keepUp(const Person& person, void (Stream::*step)(RawClient&, bool isNew)) {
        return std::jthread([this, &person, step](const std::stop_token& stop) {
            for (std::optional<RawClient> client; !stop.stop_requested(); std::this_thread::sleep_for(Pace)) {
                try {
                    const bool isNew = !client;
                    if (isNew)
                        client.emplace(m_port, person.credential()).logIn();
                    (this->*step)(*client, isNew);
                } catch (const bench::Failure&) {
                    client.reset();
                }
            }
        });
    }

    void send(RawClient& client, bool /*isNew*/) {
        const int first = stored;
        const int end = std::min(first + Burst, MostEnvelopes);
        for (int number = first; number < end; ++number)
            client.send(m_to.address(), QByteArray::number(number),
                        {.listNumber = 1, .resume = number == first});
        for (int number = first; number < end; ++number) {
            if (client.nextStatus() == SendStatus::Stored)
                stored = number + 1;
        }
    }

    void receive(RawClient& client, bool isNew) {
        if (isNew)
            client.request(protocol::op::Listen);
        client.ping();
        while (!client.deliveries.empty()) {
            const RawClient::Delivery delivery = client.nextDelivery();
            const int number = delivery.content().toInt();
            skipped = skipped || number > shown;
            shown = std::max<int>(shown, number + 1);
            client.request(op::Step, {{u"number"_s, number}});
            client.acknowledge(delivery.handle);
        }
    }

    quint16 m_port;
    Person m_from;
    Person m_to;
    std::jthread m_sender = keepUp(m_from, &Stream::send);
    std::jthread m_receiver = keepUp(m_to, &Stream::receive);
};

} // namespace sotto::test
