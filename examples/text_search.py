"""Embeds texts with all-MiniLM-L6-v2, builds an index of them, and answers questions from it.

pip install onnxruntime "tokenizers<1" huggingface_hub pandas pyarrow
python examples/text_search.py INDEX [--texts FILE] [--model FOLDER] [--ask QUESTION]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
from huggingface_hub import hf_hub_download
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, FloatType, StructType
from tokenizers import Tokenizer

import atlatl

TEXTS = [
    "Knead the dough, let it rise for two hours, and bake it in a hot oven.",
    "Simmer the lentils with onion and cumin until they are soft.",
    "A broadcast join sends the small table to every executor.",
    "An index on the column lets the database skip most of the rows.",
    "The goalkeeper saved a penalty in the last minute of the final.",
    "She finished the marathon in under three hours.",
    "Jupiter has dozens of moons, and four of them show in binoculars.",
    "Water the tomato plants in the morning, and keep their leaves dry.",
    "The central bank raised interest rates to slow inflation.",
    "Patch the inner tube, then pump the tyre back up.",
]
QUESTIONS = ["How do I make bread?", "My bicycle has a flat."]


def model_file(model: str, name: str) -> str:
    """A file of the model, from a folder or from Hugging Face."""
    return str(Path(model, name)) if Path(model).is_dir() else hf_hub_download(model, name)


def with_embedding(rows: DataFrame, column: str, model: str) -> DataFrame:
    def embed(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        session = onnxruntime.InferenceSession(model_file(model, "onnx/model.onnx"))
        tokenizer = Tokenizer.from_file(model_file(model, "tokenizer.json"))
        tokenizer.enable_truncation(256)
        tokenizer.enable_padding()
        for batch in batches:
            for start in range(0, len(batch), 32):
                part = batch.iloc[start : start + 32]
                encodings = tokenizer.encode_batch(part[column].tolist())
                ids = np.array([encoding.ids for encoding in encodings])
                mask = np.array([encoding.attention_mask for encoding in encodings])
                inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
                tokens = session.run(None, inputs)[0]
                # The sum of the tokens' vectors has the direction of their mean.
                vectors = (tokens * mask[:, :, None]).sum(axis=1, dtype=np.float32)
                yield part.assign(embedding=list(vectors))

    schema = StructType(list(rows.schema)).add("embedding", ArrayType(FloatType()))
    return rows.mapInPandas(embed, schema)


parser = argparse.ArgumentParser(description="Semantic search over lines of text.")
parser.add_argument("index", help="a folder or an s3:// prefix")
parser.add_argument("--texts", help="a file with one text a line")
parser.add_argument("--model", default="Xenova/all-MiniLM-L6-v2", help="a name or a folder")
parser.add_argument("--ask", action="append", help="a question; repeatable")
arguments = parser.parse_args()

spark = atlatl.configure(SparkSession.builder).getOrCreate()

if arguments.texts:
    texts = spark.read.text(arguments.texts).toDF("text").where("trim(text) != ''").distinct()
else:
    texts = spark.createDataFrame([(text,) for text in TEXTS], "text string")
pages = with_embedding(texts.withColumn("id", F.xxhash64("text")), "text", arguments.model)
print(atlatl.write_sharded(pages, arguments.index, id="id", vector="embedding", payload="text"))

questions = spark.createDataFrame([(q,) for q in arguments.ask or QUESTIONS], "question string")
queries = with_embedding(questions, "question", arguments.model)
matches = atlatl.nearest_join(queries, arguments.index, vector="embedding", k=2)
for match in matches.orderBy("question", "rank").collect():
    print(f"{match.question}  {match.rank}. {match.text}  ({match.distance:.2f})")
