package dev.porthole.config;

import java.util.List;

/**
 * Where and for whom to serve HTTP.
 *
 * @param address as given to {@code --http}: {@code [HOST:]PORT}
 * @param token the bearer token, or empty for none
 */
public record HttpSettings(String address, String token, List<String> allowedHosts) {}
