#!/usr/bin/env node
// Two ends of a session of Signal's own library, driven as profiling/crypto/outside_peer.h describes.

import assert from "node:assert";
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import * as signal from "@signalapp/libsignal-client";

const WarmUpCalls = 1000;
const [work, sentence] = process.argv.slice(2);
const text = Buffer.from(sentence);
let callbacks = 0;

/** One device. It is each of the library's stores, and keeps all in memory. */
class Device {
    address = signal.ProtocolAddress.new(randomUUID(), 1);
    identity = signal.IdentityKeyPair.generate();
    prekey = signal.PrivateKey.generate();
    kem = signal.KEMKeyPair.generate();
    prekeySignature = this.identity.privateKey.sign(this.prekey.getPublicKey().serialize());
    kemSignature = this.identity.privateKey.sign(this.kem.getPublicKey().serialize());
    session = null;
    senderKey = null;

    answer(value) { ++callbacks; return value; }
    async getSession() { return this.answer(this.session); }
    async saveSession(_address, record) { this.session = this.answer(record); }
    async getSenderKey() { return this.answer(this.senderKey); }
    async saveSenderKey(_address, _id, record) { this.senderKey = this.answer(record); }
    async getIdentityKeyPair() { return this.answer(this.identity); }
    async getLocalRegistrationId() { return this.answer(1); }
    async saveIdentity() { return this.answer(signal.IdentityChange.NewOrUnchanged); }
    async isTrustedIdentity() { return this.answer(true); }
    async getKyberPreKey() { return signal.KyberPreKeyRecord.new(1, 0, this.kem, this.kemSignature); }
    async markKyberPreKeyUsed() {}

    async getSignedPreKey() {
        return signal.SignedPreKeyRecord.new(1, 0, this.prekey.getPublicKey(), this.prekey, this.prekeySignature);
    }

    bundle() {
        return signal.PreKeyBundle.new(1, 1, null, null, 1, this.prekey.getPublicKey(), this.prekeySignature,
            this.identity.publicKey, 1, this.kem.getPublicKey(), this.kemSignature);
    }

    async seal(to) {
        return (await signal.signalEncrypt(text, to.address, this.address, this, this)).serialize();
    }
}

async function deliver(from, to) {
    const arrived = signal.SignalMessage.deserialize(await from.seal(to));
    assert(text.equals(await signal.signalDecrypt(arrived, from.address, to.address, to, to)));
}

let [from, to] = [new Device(), new Device()];
await signal.processPreKeyBundle(to.bundle(), to.address, from.address, from, from);
const first = signal.PreKeySignalMessage.deserialize(await from.seal(to));
await signal.signalDecryptPreKey(first, from.address, to.address, to, to, to, to, to);
callbacks = 0;
await deliver(to, from);
const callbacksPerMessage = callbacks;

const group = randomUUID();
const announcement = await signal.SenderKeyDistributionMessage.create(from.address, group, from);

const step = {
    one_way: () => deliver(from, to),
    ping_pong: () => deliver(...([from, to] = [to, from])),
    // As many calls back into JavaScript as a message takes, from an operation that does no cryptography.
    async binding() {
        for (callbacks = 0; callbacks < callbacksPerMessage; )
            await signal.processSenderKeyDistributionMessage(from.address, announcement, to);
    },
}[work];

async function time(calls) {
    const start = process.hrtime.bigint();
    for (let call = 0; call < calls; ++call)
        await step();
    return process.hrtime.bigint() - start;
}

await time(WarmUpCalls);
for await (const line of createInterface({ input: process.stdin }))
    console.log(String(await time(Number(line))));
