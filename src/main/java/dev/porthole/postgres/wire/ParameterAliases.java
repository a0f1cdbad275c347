package dev.porthole.postgres.wire;

import static dev.porthole.postgres.wire.ConnectionParameters.oneOf;
import static dev.porthole.postgres.wire.PostgresParameter.SSLCERT;
import static dev.porthole.postgres.wire.PostgresParameter.SSLKEY;
import static dev.porthole.postgres.wire.PostgresParameter.SSLMODE;
import static dev.porthole.postgres.wire.PostgresParameter.SSLROOTCERT;

import dev.porthole.sql.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the parameters of one connection string, in libpq's words or another client's. */
final class ParameterAliases {
  private static final Map<String, PostgresParameter> RENAMED =
      Map.of(
          "applicationname", PostgresParameter.APPLICATION_NAME,
          "channelbinding", PostgresParameter.CHANNEL_BINDING,
          "connecttimeout", PostgresParameter.CONNECT_TIMEOUT,
          "currentschema", PostgresParameter.SEARCH_PATH,
          "kerberosservername", PostgresParameter.KRBSRVNAME,
          "requireauth", PostgresParameter.REQUIRE_AUTH);

  private static final Set<String> TRANSLATED =
      words("schema ssl sslaccept sslidentity sslfactory targetservertype loadbalancehosts");

  /**
   * These tune a client's own pool, caches, timers, logs or encoding. None decides who may connect
   * or which data is seen. By paragraph: libpq, Prisma and Supabase, JDBC, and the rest.
   */
  private static final Set<String> IGNORED =
      words(
          """
          client_encoding keepalives keepalives_idle keepalives_interval keepalives_count
          tcp_user_timeout sslcompression sslkeylogfile max_protocol_version

          connection_limit pool_timeout socket_timeout statement_cache_size max_connection_lifetime
          max_idle_connection_lifetime pgbouncer supa workaround

          adaptivefetch adaptivefetchmaximum adaptivefetchminimum allowencodingchanges
          assumeminserverversion autosave binarytransfer binarytransferdisable binarytransferenable
          cancelsignaltimeout characterencoding charset cleanupsavepoints convertbooleantonumeric
          databasemetadatacachefields databasemetadatacachefieldsmib defaultrowfetchsize
          disablecolumnsanitiser escapesyntaxcallmode flushcacheonddl groupstartupparameters
          gssresponsetimeout hideunprivilegedobjects hostrecheckseconds loggerfile loggerlevel
          logintimeout loglevel logservererrordetail logunclosedconnections maxresultbuffer
          maxsendbuffersize pemkeyalgorithm preferquerymode preparedstatementcachequeries
          preparedstatementcachesizemib preparethreshold protocolversion querytimeout
          quotereturningidentifiers readonlymode receivebuffersize rewritebatchedinserts
          rewritebatchedinsertssize sendbuffersize sockettimeout sslresponsetimeout stringtype
          tcpkeepalive tcpnodelay unknownlength useunicode

          async_fallback command_timeout prepare_threshold prepared_statement_cache_size timeout
          uselibpqcompat advisory_locks checkout_timeout encoding pool prepared_statements
          reaping_frequency reconnect serverversion binary_parameters default_query_exec_mode
          statement_cache_capacity pool_max_conns pool_min_conns pool_max_conn_lifetime
          pool_max_conn_idle_time pool_health_check_period
          """);

  /** Ways to log in or to connect that Porthole lacks. */
  private static final Set<String> UNSUPPORTED =
      words(
          """
          oauth_issuer oauth_client_id oauth_client_secret oauth_scope scram_client_key
          scram_server_key authenticationpluginclassname socketfactory socketfactoryarg
          sslfactoryarg sslhostnameverifier sslpasswordcallback
          """);

  private final ConnectionParameters given;
  private final Map<String, String> translated = new HashMap<>();

  ParameterAliases(ConnectionParameters given) {
    this.given = given;
  }

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }

  /** Every name that is recognised, in lower case. */
  static List<String> names() {
    return Stream.concat(
            Stream.of(PostgresParameter.values()).map(PostgresParameter::key),
            Stream.of(RENAMED.keySet(), TRANSLATED, IGNORED, UNSUPPORTED)
                .flatMap(names -> names.stream().sorted()))
        .toList();
  }

  /** Takes a parameter whose name is one of {@link #names}, in any case. */
  void read(String name, String value) {
    String key = Names.fold(name);
    if (UNSUPPORTED.contains(key)) {
      throw PostgresUrl.malformed(
          "has the parameter " + name + ", which Porthole does not support. Connect without it.");
    }
    if (TRANSLATED.contains(key) && !value.isEmpty()) {
      translated.put(key, value);
    }
    PostgresParameter.withKey(key)
        .or(() -> Optional.ofNullable(RENAMED.get(key)))
        .ifPresent(
            parameter -> {
              // The later of two values counts, even if it is empty.
              given.remove(parameter);
              given.set(parameter, value);
            });
  }

  /** Puts the parameters that libpq lacks into its terms, once all are read. */
  void translate(boolean jdbc) {
    if (translated.get("schema") instanceof String schema) {
      given.set(PostgresParameter.SEARCH_PATH, Names.quote(schema));
    }
    if (choice("loadbalancehosts", "false", "true").equals("true")) {
      given.set(PostgresParameter.LOAD_BALANCE_HOSTS, "random");
    }
    if (translated.containsKey("targetservertype")) {
      given.set(PostgresParameter.TARGET_SESSION_ATTRS, sessionAttributes());
    }
    translateSslMode(jdbc);
    translatePrismaTls();
  }

  private String sessionAttributes() {
    return switch (choice(
        "targetservertype",
        "any",
        "primary",
        "master",
        "secondary",
        "slave",
        "preferPrimary",
        "preferSecondary",
        "preferSlave")) {
      case "primary", "master" -> "primary";
      case "secondary", "slave" -> "standby";
      case "preferPrimary" -> "prefer-primary";
      case "preferSecondary", "preferSlave" -> "prefer-standby";
      default -> "any";
    };
  }

  private void translateSslMode(boolean jdbc) {
    String factory =
        choice(
            "sslfactory",
            "org.postgresql.ssl.LibPQFactory",
            "org.postgresql.ssl.NonValidatingFactory",
            "org.postgresql.ssl.DefaultJavaSSLFactory");
    // To JDBC, ssl=true asks for a verified server. asyncpg gives a mode under this name.
    boolean verifies = jdbc && !factory.endsWith("NonValidatingFactory");
    given.setDefault(
        SSLMODE,
        switch (Names.fold(translated.getOrDefault("ssl", "false"))) {
          case "true", "1" -> verifies ? "verify-full" : "require";
          case "false", "0" -> "";
          case String mode -> mode;
        });
    if (translated.getOrDefault("ssl", "").matches("(?i)true|1")
        && given.get(SSLMODE).matches("disable|allow|prefer")) {
      given.set(SSLMODE, "require");
    }
    // node-postgres's word.
    if (given.get(SSLMODE).equals("no-verify")) {
      given.set(SSLMODE, "require");
    }
    if (factory.endsWith("DefaultJavaSSLFactory") && !given.get(SSLMODE).equals("disable")) {
      given.setDefault(SSLROOTCERT, "system");
    }
  }

  /** Prisma keeps the client's key in sslidentity, and the server's authority in sslcert. */
  private void translatePrismaTls() {
    boolean prisma = translated.containsKey("sslaccept") || translated.containsKey("sslidentity");
    if (prisma && !given.has(SSLKEY)) {
      given.setDefault(SSLROOTCERT, given.remove(SSLCERT));
      given.set(SSLKEY, translated.getOrDefault("sslidentity", ""));
    }
    if (choice("sslaccept", "accept_invalid_certs", "strict").equals("strict")
        && !given.get(SSLMODE).equals("disable")) {
      given.set(SSLMODE, "verify-full");
      given.setDefault(SSLROOTCERT, "system");
    }
  }

  private String choice(String key, String... allowed) {
    return oneOf(key, translated.getOrDefault(key, allowed[0]), allowed);
  }
}
