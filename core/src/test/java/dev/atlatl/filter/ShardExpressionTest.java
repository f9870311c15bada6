package dev.atlatl.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.ShardAssignmentException;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType.Kind;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShardExpressionTest {
  private static final List<Column> VARIABLES =
      List.of(Pages.column("tenant_id", Kind.STRING), Pages.column("user id", Kind.INTEGER));

  private static long shard(String cel, Object... values) {
    return ShardExpression.compile(cel, VARIABLES).evaluate(Arrays.asList(values));
  }

  @Test
  void givesIntsAndUints() {
    String tenants = "tenant_id == \"acme\" ? 0u : tenant_id == \"corp\" ? 1u : 2u";
    assertThat(shard(tenants, "acme", 0)).isEqualTo(0);
    assertThat(shard(tenants, "corp", 0)).isEqualTo(1);
    assertThat(shard(tenants, null, 0)).isEqualTo(2);
    assertThat(shard("`user id` % 4", "", 7)).isEqualTo(3);
    assertThat(shard("crc32(tenant_id)", "123456789", 0)).isEqualTo(0xCBF43926L);
  }

  @Test
  void takesALongChainOfTenants() {
    StringBuilder cel = new StringBuilder();
    for (int i = 0; i < 100; i++) {
      cel.append("tenant_id == 't").append(i).append("' ? ").append(i).append(" : ");
    }
    assertThat(shard(cel + "100", "t99", 0)).isEqualTo(99);
  }

  @Test
  void listsFreeVariablesInOrder() {
    assertThat(ShardExpression.variables("[b].exists(x, x == `a a`) ? int(type.size()) : b"))
        .containsExactly("b", "a a", "type");
  }

  @Test
  void refusesWhatIsNoShardNumber() {
    assertThatThrownBy(() -> shard("tenant_id", "a", 0))
        .isInstanceOf(ConfigValidationException.class)
        .hasMessageContaining("not an int or uint");
    for (String cel : List.of("`user id`", "`user id` % 4", "{'b': 1}[tenant_id]")) {
      assertThatThrownBy(() -> shard(cel, "a", null))
          .isInstanceOf(ShardAssignmentException.class)
          .hasMessageContaining("[a, null]");
    }
  }
}
