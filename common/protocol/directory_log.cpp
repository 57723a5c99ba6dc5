#include "common/protocol/directory_log.h"

namespace sotto::protocol {
namespace {

constexpr qsizetype LongestPath = 256;
constexpr qsizetype HeadSize = 76;
constexpr qsizetype LongestSignedHead = HeadSize + 72;

QByteArray headStatement(ByteView body) {
    return Writer().bytes("Sotto log head").raw(body).take();
}

} // namespace

QByteArray LogHead::encode() const {
    return Writer().u32(epoch).count(tree.size).raw(tree.hash).u32(teamSize).raw(team).take();
}

QByteArray LogHead::sign(const crypto::CertificateAuthority& authority) const {
    return encode() + authority.sign(headStatement(encode()));
}

std::optional<LogHead> LogHead::parse(ByteView encoded) {
    Reader reader(encoded);
    const LogHead head{reader.u32(),
                       {reader.u32(), reader.fixed<crypto::Digest>()},
                       reader.u32(),
                       reader.fixed<crypto::Digest>()};
    return reader.ok() && head.tree.size > 0 && encoded.size() <= LongestSignedHead ? std::optional(head)
                                                                                    : std::nullopt;
}

std::optional<LogHead> LogHead::verify(ByteView authority, ByteView encoded) {
    const auto head = parse(encoded);
    return head && crypto::hasSigned(authority, headStatement(encoded.first(HeadSize)),
                                     encoded.sliced(HeadSize))
               ? head
               : std::nullopt;
}

crypto::Digest teamDigest(const crypto::Provider& crypto, const crypto::Digest& before, ByteView record) {
    return crypto.sha256({before, record});
}

crypto::Digest LogEntry::commitment(const crypto::Provider& crypto) const {
    return crypto.sha256(
        {"Sotto log entry",
         Writer().raw(salt).u8(static_cast<std::uint8_t>(kind)).text(name).raw(account).raw(subject).take()});
}

std::array<crypto::Digest, 2> LogEntry::labels(const crypto::Provider& crypto) const {
    return {crypto.sha256({"Sotto log name", name.toUtf8()}), crypto.sha256({"Sotto log account", account})};
}

bool goesRight(const crypto::Digest& label, std::size_t depth) {
    return (label.bytes.at(depth / 8) & (0x80U >> (depth % 8))) != 0;
}

crypto::Digest prefixLeaf(const crypto::Provider& crypto, const crypto::Digest& label,
                          const crypto::Digest& commitment) {
    return crypto.sha256({"\2", label, commitment});
}

crypto::Digest prefixNode(const crypto::Provider& crypto, const crypto::Digest& left,
                          const crypto::Digest& right) {
    return left == crypto::Digest() && right == left ? left : crypto.sha256({"\3", left, right});
}

crypto::Digest logLeaf(const crypto::Provider& crypto, const crypto::Digest& commitment,
                       const crypto::Digest& prefixRoot) {
    return leafHash(crypto, Writer().raw(commitment).raw(prefixRoot).take());
}

void writePath(Writer& writer, const HashPath& path) {
    writer.count(path.size());
    for (const crypto::Digest& hash : path)
        writer.raw(hash);
}

HashPath readPath(Reader& reader) {
    HashPath path;
    for (qsizetype left = reader.count(LongestPath); left > 0; --left)
        path.push_back(reader.fixed<crypto::Digest>());
    return path;
}

QByteArray EntryProof::encode() const {
    Writer writer;
    writer.bytes(head).raw(lastCommitment).raw(salt);
    for (const HashPath& path : {inclusion, paths[0], paths[1]})
        writePath(writer, path);
    return writer.take();
}

std::optional<EntryProof> EntryProof::parse(ByteView encoded) {
    Reader reader(encoded);
    EntryProof proof{reader.bytes().toByteArray(), reader.fixed<crypto::Digest>()};
    proof.salt = reader.fixed<LogEntry::Salt>();
    proof.inclusion = readPath(reader);
    proof.paths = {readPath(reader), readPath(reader)};
    return reader.ok() ? std::optional(std::move(proof)) : std::nullopt;
}

bool EntryProof::shows(const crypto::Provider& crypto, const TreeRoot& tree, LogEntry entry) const {
    entry.salt = salt;
    const auto rootOf = [&](const crypto::Digest& label, const HashPath& path) {
        crypto::Digest hash = prefixLeaf(crypto, label, entry.commitment(crypto));
        std::size_t depth = path.size();
        for (const crypto::Digest& sibling : path)
            hash = goesRight(label, --depth) ? prefixNode(crypto, sibling, hash)
                                             : prefixNode(crypto, hash, sibling);
        return hash;
    };
    const auto [byName, byAccount] = entry.labels(crypto);
    const crypto::Digest root = rootOf(byName, paths[0]);
    return root == rootOf(byAccount, paths[1]) &&
           tree.includes(crypto, tree.size - 1, logLeaf(crypto, lastCommitment, root), inclusion);
}

} // namespace sotto::protocol
