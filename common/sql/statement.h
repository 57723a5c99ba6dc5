#pragma once

#include "common/base/bytes.h"
#include "common/base/result.h"

#include <QVariant>

#include <exception>
#include <variant>

namespace sotto::sql {

/// Thrown inside Database::write() and read(), which roll back and return its error. It never leaves them.
struct Failure : std::exception {
    explicit Failure(Error cause) : error(std::move(cause)) {}
    Error error;
};

using Argument = std::variant<std::monostate, qint64, ByteView, QStringView>;

/// A prepared statement of either kind of database. It throws Failure.
class Statement {
public:
    virtual ~Statement() = default;

    virtual void run(std::span<const Argument> arguments) = 0;
    virtual bool next() = 0;
    /// Drops the rest of its result.
    virtual void finish() = 0;

    // NULL reads as zero or empty.
    virtual qint64 integer(int column) const = 0;
    virtual QByteArray blob(int column) const = 0;
    virtual QString text(int column) const = 0;
    /// A qint64, a QByteArray or a QString; invalid for NULL.
    virtual QVariant value(int column) const = 0;

    virtual int changedRows() const = 0;

    /// For values as value() gives them.
    void runWith(const QVariantList& values) {
        std::vector<Argument> arguments;
        for (const QVariant& one : values) {
            if (const auto* bytes = heldAs<QByteArray>(one))
                arguments.emplace_back(ByteView(*bytes));
            else if (const auto* words = heldAs<QString>(one))
                arguments.emplace_back(QStringView(*words));
            else
                arguments.push_back(one.isValid() ? Argument(one.toLongLong()) : Argument());
        }
        run(arguments);
    }

private:
    template <typename T>
    static const T* heldAs(const QVariant& value) {
        return value.metaType() == QMetaType::fromType<T>() ? static_cast<const T*>(value.constData())
                                                            : nullptr;
    }
};

} // namespace sotto::sql
