package dev.porthole.postgres.wire.socket;

import static java.util.Objects.requireNonNull;

import dev.porthole.database.tls.ClientIdentity;
import dev.porthole.database.tls.CredentialFile;
import java.io.File;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CRL;
import java.security.cert.CertStore;
import java.security.cert.CertificateException;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.CertPathTrustManagerParameters;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.postgresql.ssl.NonValidatingFactory;
import org.postgresql.ssl.PGjdbcHostnameVerifier;
import org.postgresql.ssl.WrappedFactory;

/** TLS by libpq's parameters and files. The driver makes this by name, for each connection. */
public final class TlsSockets extends WrappedFactory {
  /** The property that names the folder of the default files, such as {@code ~/.postgresql}. */
  public static final String FOLDER = "sslfolder";

  private final Properties given;

  public TlsSockets(Properties given) {
    this.given = given;
  }

  /** The files are read here, as the driver would hide an error of the constructor's. */
  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    Optional<TrustManager[]> trust;
    try {
      trust = trust();
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          identity().stream().toArray(KeyManager[]::new),
          trust.orElse(new TrustManager[] {new NonValidatingFactory.NonValidatingTM()}),
          null);
      factory = context.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new SSLException(e);
    }
    SSLSocket tls = (SSLSocket) super.createSocket(plain, host, port, autoClose);
    configure(tls);
    return new FilteredTlsSocket(tls) {
      @Override
      public void startHandshake() throws IOException {
        tls.startHandshake();
        check(tls.getSession(), host, trust.isPresent());
      }
    };
  }

  private void configure(SSLSocket tls) {
    SSLParameters parameters = tls.getSSLParameters();
    String oldest = given.getProperty("ssl_min_protocol_version", "TLSv1.2");
    String newest = given.getProperty("ssl_max_protocol_version", "TLSv1.3");
    parameters.setProtocols(
        Stream.of(parameters.getProtocols())
            .filter(name -> name.compareTo(oldest) >= 0 && name.compareTo(newest) <= 0)
            .toArray(String[]::new));
    if (is("sslsni", "0")) {
      parameters.setServerNames(List.of());
    }
    tls.setSSLParameters(parameters);
  }

  private void check(SSLSession session, String host, boolean verified) throws SSLException {
    try {
      if (verified) {
        // Java leaves this out for a certificate that is its own authority.
        ((X509Certificate) session.getPeerCertificates()[0]).checkValidity();
      }
    } catch (CertificateException e) {
      throw new SSLException(e);
    }
    if (is("sslmode", "verify-full") && !PGjdbcHostnameVerifier.INSTANCE.verify(host, session)) {
      throw new SSLException("its certificate is for another host than " + host);
    }
    if (is("sslcertmode", "require") && session.getLocalCertificates() == null) {
      throw new SSLException("no client certificate was used, and sslcertmode is require");
    }
  }

  /** Whatever the sslmode, the server's certificate is verified if there is an authority. */
  private Optional<TrustManager[]> trust() throws IOException, GeneralSecurityException {
    TrustManagerFactory managers = TrustManagerFactory.getInstance("PKIX");
    Optional<CredentialFile> roots = file("sslrootcert", "root.crt");
    List<CRL> revoked = revocationLists();
    if (roots.isEmpty()) {
      if (given.getProperty("sslmode", "").startsWith("verify") || !revoked.isEmpty()) {
        throw new CredentialFile.Unusable(
            "there is no root certificate to verify the server with. Set sslrootcert to its"
                + " authority's file, or to system for a public authority");
      }
      return Optional.empty();
    }
    List<X509Certificate> authorities;
    if (is("sslrootcert", "system")) {
      managers.init((KeyStore) null);
      authorities =
          List.of(((X509TrustManager) managers.getTrustManagers()[0]).getAcceptedIssuers());
    } else {
      authorities = roots.get().certificates();
    }
    PKIXBuilderParameters path =
        new PKIXBuilderParameters(
            authorities.stream()
                .map(root -> new TrustAnchor(root, null))
                .collect(Collectors.toSet()),
            null);
    path.setRevocationEnabled(!revoked.isEmpty());
    path.addCertStore(
        CertStore.getInstance("Collection", new CollectionCertStoreParameters(revoked)));
    managers.init(new CertPathTrustManagerParameters(path));
    return Optional.of(managers.getTrustManagers());
  }

  private List<CRL> revocationLists() throws IOException {
    List<CredentialFile> files = new ArrayList<>();
    if (given.getProperty("sslcrldir") instanceof String folder) {
      // The names that openssl rehash gives.
      File[] found =
          new File(folder).listFiles((_, name) -> name.matches("\\p{XDigit}{8}\\.r\\d+"));
      if (found == null || found.length == 0) {
        throw new CredentialFile.Unusable(
            "sslcrldir names no folder of revocation lists. Check the path, and run openssl"
                + " rehash");
      }
      Stream.of(found).forEach(file -> files.add(new CredentialFile("sslcrldir", file)));
    }
    if (files.isEmpty() || given.containsKey("sslcrl")) {
      file("sslcrl", "root.crl").ifPresent(files::add);
    }
    List<CRL> lists = new ArrayList<>();
    for (CredentialFile file : files) {
      lists.addAll(file.revocationLists());
    }
    return lists;
  }

  private Optional<ClientIdentity> identity() throws IOException {
    if (is("sslcertmode", "disable")) {
      return Optional.empty();
    }
    // The second name is the JDBC driver's.
    Optional<CredentialFile> key =
        file("sslkey", "postgresql.key").or(() -> file("sslkey", "postgresql.pk8"));
    String password = given.getProperty("sslpassword", "");
    if (key.isPresent() && key.get().file().getName().matches("(?i).*\\.(?:p12|pfx)")) {
      return Optional.of(ClientIdentity.ofPkcs12(key.get(), password));
    }
    Optional<CredentialFile> certificate = file("sslcert", "postgresql.crt");
    if (certificate.isPresent() && key.isEmpty()) {
      throw certificate
          .get()
          .unusable("has no key. Set sslkey; or, for the server's authority, use sslrootcert");
    }
    return certificate.isEmpty()
        ? Optional.empty()
        : Optional.of(ClientIdentity.of(certificate.get(), key.orElseThrow(), password));
  }

  /** The file that is named, whether it exists or not, else the default one if it does. */
  private Optional<CredentialFile> file(String parameter, String defaultName) {
    return Optional.ofNullable(given.getProperty(parameter))
        .map(File::new)
        .or(
            () ->
                Optional.of(new File(requireNonNull(given.getProperty(FOLDER)), defaultName))
                    .filter(File::exists))
        .map(file -> new CredentialFile(parameter, file));
  }

  private boolean is(String parameter, String value) {
    return value.equals(given.getProperty(parameter));
  }
}
