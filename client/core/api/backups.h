#pragma once

#include "client/core/api/types.h"
#include "client/store/transaction.h"
#include "common/base/secret.h"

namespace sotto::core {

class Conversations;
struct Context;

enum class ExportFormat : std::uint8_t { Html, Json };

/// Taking data out of the profile. A failure leaves an existing file as it was.
class Backups {
public:
    using Tx = store::Transaction<>;

    Backups(const Context& context, Conversations& conversations);

    /// The account and its history, under the profile's passphrase, which is checked. For the primary alone.
    /// Restorer reads it. It leaves out disappearing messages, and holds the files that are kept here.
    /// Returns how many of those were damaged, and are left out.
    Result<qint64> write(const QString& path, const SecretBytes& passphrase);
    /// Readable by anyone who gets the file.
    Result<> exportConversation(const QString& name, const QString& path, ExportFormat format);

private:
    const Context& m_context;
    Conversations& m_conversations;
};

} // namespace sotto::core
