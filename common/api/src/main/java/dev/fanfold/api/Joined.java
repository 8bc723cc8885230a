package dev.fanfold.api;

/** One match of a join, valid only during the call that receives it. */
public record Joined<K, L, R>(K key, L left, R right) {}
