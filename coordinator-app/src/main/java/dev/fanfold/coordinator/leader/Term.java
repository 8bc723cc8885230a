package dev.fanfold.coordinator.leader;

import dev.fanfold.cluster.amqp.Subscription;
import dev.fanfold.coordinator.store.JpaStateStore;
import dev.fanfold.runtime.coordinator.Coordinator;

/** One unbroken stretch in which this process is the active coordinator. */
record Term(int number, Coordinator coordinator, JpaStateStore store, Subscription reports) {}
