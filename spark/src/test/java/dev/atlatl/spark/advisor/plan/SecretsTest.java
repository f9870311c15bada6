package dev.atlatl.spark.advisor.plan;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE t USING jdbc OPTIONS (url 'jdbc:x', password 'hunter2')",
        "CREATE TABLE t USING x OPTIONS ('odd.name' = 'a)b''c hunter2') AS SELECT 1",
        "SELECT * FROM t WITH (k = 'hunter2')",
        "ALTER TABLE t SET TBLPROPERTIES (\"k\" = \"hunter2\")",
        "OPTIONS (k 'a text that was cut off at hunter2",
        "SET fs.s3a.secret.key=hunter2",
        "SET fs.s3a.access.key = hunter2",
        "fs.azure.account.key.acme.dfs.core.windows.net=hunter2",
        "jdbc:postgresql://db/shop?user=me&pass=hunter2",
        "jdbc:sqlserver://db;user=me;PWD=hunter2;encrypt=true",
        "jdbc:oracle:thin:me/hunter2@db:1521",
        "s3a://AKIA:ab/hunter2@bucket/pages",
        "https://hunter2@example.com/repository",
        "https://acme.example.com/pages?sv=1&sig=hunter2",
        ".option(\"password\", \"hunter2\")",
        "{\"api_key\": \"hunter2 and more\"}",
        "Authorization: Bearer hunter2",
        "length(aes_decrypt(unbase64(trim(body#1)), cast(hunter2 as binary), GCM, DEFAULT))"
      })
  void secretsAreLeftOut(String text) {
    assertThat(Secrets.hide(text)).doesNotContain("hunter2").contains("***");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT token, count(*) FROM words WHERE key = 5 GROUP BY token",
        "WITH t AS (SELECT 1) SELECT * FROM t",
        "s3://bucket/day=2027-01-02/pages",
        "abfss://container@account.dfs.core.windows.net/pages"
      })
  void otherTextStays(String text) {
    assertThat(Secrets.hide(text)).isEqualTo(text);
  }

  @Test
  void longTextIsNoTrouble() {
    assertThat(Secrets.hide("OPTIONS (" + "'a\\'' b ".repeat(100_000))).isEqualTo("OPTIONS (***");
  }
}
