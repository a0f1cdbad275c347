package dev.porthole.database.tls;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * The client's certificate and key. As in libpq, they are sent whichever issuers the server names.
 */
public final class ClientIdentity extends X509ExtendedKeyManager {
  private static final String ALIAS = "client";

  private final List<X509Certificate> chain;
  private final PrivateKey key;

  private ClientIdentity(List<X509Certificate> chain, PrivateKey key) {
    this.chain = chain;
    this.key = key;
  }

  public static ClientIdentity of(CredentialFile certificate, CredentialFile key, String password)
      throws IOException {
    List<X509Certificate> chain = certificate.certificates();
    return new ClientIdentity(
        chain, new PrivateKeyReader(key, password).read(chain.getFirst().getPublicKey()));
  }

  public static ClientIdentity ofPkcs12(CredentialFile file, String password) throws IOException {
    byte[] bytes = file.bytes();
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(new ByteArrayInputStream(bytes), password.toCharArray());
      for (String alias : Collections.list(store.aliases())) {
        if (store.getKey(alias, password.toCharArray()) instanceof PrivateKey key) {
          return new ClientIdentity(
              Stream.of(store.getCertificateChain(alias)).map(X509Certificate.class::cast).toList(),
              key);
        }
      }
    } catch (GeneralSecurityException | IOException e) {
      throw file.unusable("cannot be opened as PKCS#12. Check sslpassword");
    }
    throw file.unusable("holds no private key. Export it again with the key");
  }

  @Override
  public String chooseClientAlias(String[] types, Principal @Nullable [] issuers, Socket socket) {
    return ALIAS;
  }

  @Override
  public String[] getClientAliases(String type, Principal @Nullable [] issuers) {
    return new String[] {ALIAS};
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return chain.toArray(X509Certificate[]::new);
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return key;
  }

  @Override
  public @Nullable String chooseServerAlias(
      String type, Principal @Nullable [] issuers, Socket socket) {
    return null;
  }

  @Override
  public String[] getServerAliases(String type, Principal @Nullable [] issuers) {
    return new String[0];
  }
}
