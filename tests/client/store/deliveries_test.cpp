#include "client/store/profile.h"

#include <QTemporaryDir>
#include <QTest>

using namespace sotto;
using namespace sotto::store;

class DeliveriesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void noticesOfAMoveStayJustAsLongAsWhatTheyLeadTo() {
        const QTemporaryDir folder;
        const crypto::Provider crypto = *crypto::Provider::create();
        const auto profile =
            *Profile::create(crypto, folder.filePath(u"profile.db"_s), SecretBytes(ByteView("open sesame")));
        std::vector<std::size_t> left;
        QVERIFY(profile->write([&](Transaction<DeliveryStore> tx) -> Result<> {
            DeliveryStore deliveries = tx.deliveries();
            const PeerDevice reader{1, 1};
            const auto send = [&](ByteView channel, std::optional<Tag> subject, Day day) {
                const auto tag = crypto.randomId<Tag>();
                deliveries.add({.tag = tag, .subject = subject, .to = reader});
                deliveries.queue(deliveries.of(tag).front(), channel, 0, "envelope");
                deliveries.markConfirmed(reader, tag, day);
            };
            send("first", {}, 20);
            send("second", deliveries.channelTag("first"), 5);
            send("second", {}, 5);
            send("third", deliveries.channelTag("second"), 5);
            for (const Day oldest : {5, 20, 21}) {
                deliveries.removeConfirmedBefore(oldest);
                left.push_back(deliveries.after(0, reader.peer, 10).size());
            }
            return {};
        }));
        QCOMPARE(left, (std::vector<std::size_t>{4, 3, 0}));
    }
};

QTEST_GUILESS_MAIN(DeliveriesTest)
#include "deliveries_test.moc"
