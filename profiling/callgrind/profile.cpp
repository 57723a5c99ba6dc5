#include "profiling/callgrind/profile.h"

#include <QFileInfo>
#include <QMap>

#include <algorithm>

namespace sotto::bench {
namespace {

bool isAllocator(const QString& function) {
    return function == "malloc"_L1 || function == "calloc"_L1 || function == "realloc"_L1;
}

/// libc is here because its realloc may call its malloc, which is still one allocation.
bool allocatesForOthers(const QString& object) {
    return object.contains("crypto.so"_L1) || object.startsWith("libc."_L1);
}

/// mbedTLS may be linked into the program.
bool isMbedTls(const QString& function) {
    return function.startsWith("psa_"_L1) || function.startsWith("mbedtls_"_L1) ||
           function.startsWith("gcm_"_L1) || function.startsWith("aes"_L1);
}

/// The format is a list of settings (`fn=name`) and of costs (`line Ir`). A cost after `calls=` belongs to
/// the callee; any other to the current function.
class ProfileReader {
public:
    explicit ProfileReader(QString program) : m_program(std::move(program)) {}

    void read(const QString& line) {
        const QString value = line.section(u'=', 1);
        if (line.startsWith("desc: Trigger: Client Request: "_L1))
            m_profile.trigger = line.section(": "_L1, -1);
        else if (line.startsWith("ob="_L1))
            m_object = QFileInfo(value).fileName();
        else if (line.startsWith("fn="_L1))
            m_inMbedTls = isMbedTls(value);
        else if (line.startsWith("cob="_L1))
            m_call.object = QFileInfo(value).fileName();
        else if (line.startsWith("cfn="_L1))
            m_call.function = value;
        else if (line.startsWith("calls="_L1))
            m_call.count = value.section(u' ', 0, 0).toLongLong();
        else if (!line.isEmpty() && (line[0].isDigit() || "+-*"_L1.contains(line[0])))
            addCost(line.section(u' ', 1, 1).toLongLong());
    }

    Profile finish() {
        for (const auto& [name, instructions] : m_callees.asKeyValueRange())
            m_profile.callees.append({name, instructions});
        std::ranges::stable_sort(m_profile.callees, std::greater(), &Profile::Callee::instructions);
        return m_profile;
    }

private:
    struct Call {
        /// Empty for the caller's own.
        QString object;
        QString function;
        std::optional<qint64> count;
    };

    void addCost(qint64 instructions) {
        const bool inProgram = m_object == m_program && !m_inMbedTls;
        if (!m_call.count) {
            m_profile.instructions += instructions;
            if (inProgram)
                m_callees[Profile::OwnCode] += instructions;
            return;
        }
        if (inProgram &&
            (isMbedTls(m_call.function) || (!m_call.object.isEmpty() && m_call.object != m_program)))
            m_callees[m_call.function] += instructions;
        if (isAllocator(m_call.function) && !allocatesForOthers(m_object) && !m_inMbedTls)
            m_profile.ownAllocations += *m_call.count;
        m_call = {};
    }

    QString m_program;
    QString m_object;
    bool m_inMbedTls = false;
    Call m_call;
    QMap<QString, qint64> m_callees;
    Profile m_profile;
};

} // namespace

Profile Profile::parse(const QString& text, const QString& program) {
    ProfileReader reader(program);
    for (const QString& line : text.split(u'\n'))
        reader.read(line);
    return reader.finish();
}

} // namespace sotto::bench
